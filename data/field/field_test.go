package field

import (
	"strconv"
	"testing"
)

func TestFieldsReadTheirValuesAndRefuseTheRest(t *testing.T) {
	for _, c := range []struct {
		field      Field
		text, want string
		takes      string
		bad        []string
	}{
		{Number(new(int), 1, Unlimited), " 1e6", "1000000", "a whole number from 1 up", []string{"", "0", "2.5", "1e30", "NaN", "few"}},
		{Number(new(uint64), 0, 9), "9.0", "9", "a whole number from 0 to 9", []string{"-1", "10"}},
		{Number(new(float64), -1, 0.5), "-0", "0", "a number from -1 to 0.5", []string{"0.51", "Inf", "NaN"}},
		{Share(new(float64)), ".25", "0.25", "a number between 0 and 1", []string{"0", "1"}},
		{Switch(new(bool)), "1", "true", "true or false", []string{"", "maybe"}},
		{Choice(new(string), "a", "b", "c"), " B", "b", "a, b or c", []string{"", "d"}},
		{Text(new(string)), " a b", " a b", "text", nil},
	} {
		if err := c.field.Set("it", c.text); err != nil || c.field.Get() != c.want {
			t.Errorf("%q gave %q, %v", c.text, c.field.Get(), err)
		}
		for _, text := range c.bad {
			err := c.field.Set("it", text)
			if err == nil || err.Error() != "it must be "+c.takes+", not "+strconv.Quote(text) || c.field.Get() != c.want {
				t.Errorf("%q gave %q, %v", text, c.field.Get(), err)
			}
		}
		optional := c.field.Optional()
		if err := optional.Set("it", ""); err != nil || !optional.IsZero() || optional.Get() != "" {
			t.Errorf("unsetting %s left %q, %v", c.takes, optional.Get(), err)
		}
	}
}
