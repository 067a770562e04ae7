package stack

import "testing"

func TestFramesAreOwnedByWhereTheirFilesWere(t *testing.T) {
	plain := layout{module: "/mod/hegel@v1.0.0", std: "/go/src/", mainModule: "shop", guard: "stack.Guard"}
	trimmed := layout{module: "example.com/hegel@v1.0.0", mainModule: "shop", guard: "stack.Guard"}
	for _, c := range []struct {
		layout         layout
		file, function string
		want           owner
	}{
		{plain, "/home/me@vpn/shop/cart.go", "shop.Add", user},
		{plain, "/home/vendor/shop/cart/cart.go", "shop/cart.Add", user},
		{plain, "/home/shop/vendor/example.com/assert/equal.go", "example.com/assert.Equal", dependency},
		{plain, "/mod/example.com/assert@v1.2.3/equal.go", "example.com/assert.Equal", dependency},
		{plain, "/mod/hegel@v1.0.0/hegel/gen/text.go", "shop.TestX.func1", ours},
		{plain, "/mod/hegel@v1.0.0/internal/stack/walk.go", "stack.Guard", guard},
		{plain, "/go/src/sort/sort.go", "sort.Sort", standard},
		{trimmed, "sort/sort.go", "sort.Sort", standard},
		{trimmed, "shop/cart.go", "shop.Add", user},
		{trimmed, "example.com/assert@v1.2.3/equal.go", "example.com/assert.Equal", dependency},
		{trimmed, "example.com/hegel@v1.0.0/internal/draw/stop.go", "draw.Fail", ours},
	} {
		if got := c.layout.ownerOf(c.file, c.function); got != c.want {
			t.Errorf("%s has owner %d, want %d", c.file, got, c.want)
		}
	}
}
