// Soak checks a property for a length of time, outside go test. It stops cleanly on Ctrl-C,
// and exits with status 1 if the property fails.
//
// Usage:
//
//	soak [-time 1m] [-workers 2] [-raw]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"time"

	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

func roundTrips(text gen.Generator[string]) func(*hegel.T) {
	return func(t *hegel.T) {
		sent := gen.MapOf(text, gen.SliceOf(gen.Int[int64]())).Draw(t)
		encoded, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		var received map[string][]int64
		if err := json.Unmarshal(encoded, &received); err != nil {
			t.Fatal(err)
		}
		hegel.Equal(t, received, sent)
	}
}

func main() { os.Exit(soak()) }

func soak() (status int) {
	budget := flag.Duration("time", time.Minute, "how long to search")
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "how many cases to run at once")
	raw := flag.Bool("raw", false, "include ill-formed UTF-8, which JSON does not preserve")
	flag.Parse()
	text := gen.String()
	if *raw {
		text = text.InvalidUTF8()
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Println("searching for", *budget)
	err := hegel.Run(roundTrips(text), hegel.Duration(*budget), hegel.Workers(*workers),
		hegel.Context(ctx), hegel.Output(os.Stdout), hegel.Statistics(true))

	_, failed := errors.AsType[*hegel.Failure](err)
	switch {
	case err == nil:
		return 0
	case !failed && ctx.Err() != nil:
		fmt.Println(err)
		return 0
	default:
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
}
