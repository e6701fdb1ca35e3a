package kernel

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryKernelPassesTheSelfCheck(t *testing.T) {
	t.Log("this processor runs", Available())
	eachKernel(t, func(t *testing.T) {
		if k, _ := find(Name()); !agreesWithPortable(k) {
			t.Error("it does not")
		}
	})
}

func TestAKernelThatFailsTheSelfCheckIsPassedOver(t *testing.T) {
	defer Use(Name()) //nolint:errcheck // it is in use now
	names := Available()
	for distrusted := range names {
		useFastest(func(k kernel) bool { return slices.Index(names, k.name) < len(names)-distrusted })
		if want := names[len(names)-1-distrusted]; Name() != want {
			t.Errorf("with the %d fastest distrusted, chose %s, want %s", distrusted, Name(), want)
		}
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	foreign := kernels[slices.IndexFunc(kernels, func(k kernel) bool { return !k.supported })].name
	for setting, want := range map[string]string{
		"":      "",
		"go":    "",
		"sse9":  `KRONOSCOPE_KERNEL: there is no kernel "sse9"; choose one of go`,
		foreign: "KRONOSCOPE_KERNEL: this processor cannot run the " + foreign + " kernel",
	} {
		t.Setenv(Variable, setting)
		if err := Check(); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", setting, err, want)
		}
	}
}
