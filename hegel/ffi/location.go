package ffi

import "runtime"

// C never splits a 16-byte struct between the last register and the stack, but
// purego does. Where that would happen, a padding word takes the register.

func declareTestLocation() func(c *Context, s Settings, file str, line uint32, class, function str) Code {
	const name = "settings_set_test_location"
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "linux/amd64":
		padded := declare[func(context, Settings, str, uint32, uintptr, str, str) Code](name)
		return func(c *Context, s Settings, file str, line uint32, class, function str) Code {
			return padded.viaPurego(c.ready(), s, file, line, 0, class, function)
		}
	case "linux/arm64", "windows/arm64":
		padded := declare[func(context, Settings, str, uint32, str, uintptr, str) Code](name)
		return func(c *Context, s Settings, file str, line uint32, class, function str) Code {
			return padded.viaPurego(c.ready(), s, file, line, class, 0, function)
		}
	}
	plain := declare[func(context, Settings, str, uint32, str, str) Code](name)
	return func(c *Context, s Settings, file str, line uint32, class, function str) Code {
		return plain.viaPurego(c.ready(), s, file, line, class, function)
	}
}

var settingsSetTestLocation = declareTestLocation()

// SettingsSetTestLocation says where the test is, for its verdict under Antithesis.
func (c *Context) SettingsSetTestLocation(s Settings, file string, line uint32, class, function string) error {
	return c.check(settingsSetTestLocation(c, s, strOf(file), line, strOf(class), strOf(function)))
}
