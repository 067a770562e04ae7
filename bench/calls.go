package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purehegel/purehegel/bench/internal/check"
	"github.com/purehegel/purehegel/hegel"
	"github.com/purehegel/purehegel/hegel/gen"
)

// callProperties have twins in twin/twin.c, in this order.
var callProperties = []struct {
	name     string
	runs     int // in a round
	fails    bool
	property func(*hegel.T)
}{
	{"one integer", 100, false, func(t *hegel.T) { gen.Int[int64]().Draw(t) }},
	{"36 mixed draws", 20, false, func(t *hegel.T) {
		for range 6 {
			gen.Int[int64]().Draw(t)
			gen.Range(0, 100).Draw(t)
			gen.Bool().Draw(t)
			gen.Float[float64]().Draw(t)
			gen.String().Draw(t)
			gen.Bytes().MinLen(1).MaxLen(8).Draw(t)
		}
	}},
	{"list", 60, false, func(t *hegel.T) { gen.SliceOf(gen.Int[int64]()).Draw(t) }},
	{"list of 800", 3, false, func(t *hegel.T) { gen.SliceOf(gen.Int[int64]()).MinLen(800).MaxLen(800).Draw(t) }},
	{"failing list, shrunk", 20, true, func(t *hegel.T) {
		large := 0
		for _, n := range gen.SliceOf(gen.Int[int64]()).Draw(t) {
			if n > 1000 {
				large++
			}
		}
		if large >= 3 {
			t.Fatalf("%d large elements", large)
		}
	}},
	{"machine of 50 steps", 10, false, func(t *hegel.T) {
		step := func(t *hegel.T) { gen.Range(0, 100).Draw(t) }
		t.Steps(hegel.Rule("a", step), hegel.Rule("b", step), hegel.Rule("c", step))
	}},
}

// serveCalls speaks the twin's protocol.
func serveCalls() {
	var options []hegel.Option
	if dir := os.Getenv("BENCH_DATABASE"); dir != "" {
		options = append(options, hegel.Database(dir))
	}
	for {
		var index, runs int
		if _, err := fmt.Scan(&index, &runs); err != nil {
			return
		}
		p := callProperties[index]
		fmt.Println(int64(1e9 * timed(func() {
			for seed := range runs {
				if check.Hegel(p.property, 100, seed, options...) != p.fails {
					log.Fatalf("%s: wrong verdict", p.name)
				}
			}
		})))
	}
}

// serve starts a server, and returns the function that asks it for a time. The engine generates
// every case of a server, as it does for the twin.
func serve(cmd *exec.Cmd, env ...string) (ask func(property, runs int) float64, stop func()) {
	cmd.Env = append(append(cmd.Env, "BENCH_ROLE=serve", "HEGEL_ENGINE=only"), env...)
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	must(0, cmd.Start())
	return func(property, runs int) float64 {
			must(fmt.Fprintln(in, property, runs))
			var nanoseconds float64
			must(fmt.Fscan(out, &nanoseconds))
			return nanoseconds / 1e9 / float64(runs)
		}, func() {
			must(0, in.Close())
			must(0, cmd.Wait())
		}
}

// buildSelf builds this program with the given tags, and returns its path.
func buildSelf(tags string) string {
	path := filepath.Join(scratch, "bench-"+tags)
	if _, err := os.Stat(path); err != nil {
		output(command("go", "build", "-tags", tags, "-o", path, "."))
	}
	return path
}

func benchCalls() {
	engine := output(command("go", "run", "github.com/purehegel/purehegel/tools/libfetch"))
	twin := filepath.Join(scratch, "twin")
	output(command("cc", "-O2", "-o", twin, "twin/twin.c", engine, "-Wl,-rpath,"+filepath.Dir(engine)))

	c, stopC := serve(command(twin))
	defer stopC()
	tuned, stopTuned := serve(command(buildSelf("")))
	defer stopTuned()
	saving, stopSaving := serve(command(buildSelf("")), "BENCH_DATABASE="+filepath.Join(scratch, "database"))
	defer stopSaving()
	portable, stopPortable := serve(command(buildSelf("hegel_portable")))
	defer stopPortable()

	t := newTable("property|C, ms|times C|with a database|RegisterFunc, times C")
	var gains []float64
	for i, p := range callProperties {
		contenders := []func() float64{
			func() float64 { return c(i, p.runs) },
			func() float64 { return tuned(i, p.runs) },
			func() float64 { return portable(i, p.runs) },
		}
		if !p.fails { // a saved failure would not be shrunk again
			contenders = append(contenders, func() float64 { return saving(i, p.runs) })
		}
		seconds, ratios := inTurn(15, contenders...)
		withDatabase := ""
		if !p.fails {
			withDatabase = fmt.Sprintf("%.2f", ratios[3])
		}
		t.row("%s|%.2f|%.2f|%s|%.2f", p.name, 1e3*seconds, ratios[1], withDatabase, ratios[2])
		gains = append(gains, ratios[2]/ratios[1])
	}
	t.end()
	fmt.Printf("\n%.2f times as fast as RegisterFunc (geometric mean)\n", geometricMean(gains))
}
