package team

import (
	"fmt"
	"strings"
	"testing"
)

type failing struct{}

func (failing) Do(part, _ int) { panic(fmt.Sprint("broken part ", part)) }

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	team := New(2)
	defer team.Close()
	for name, work := range map[string]func(){
		"Run":  func() { team.Run(8, failing{}) },
		"Each": func() { _ = Each(t.Context(), 2, 8, func(part int) { failing{}.Do(part, 0) }) },
	} {
		func() {
			defer func() {
				if cause := fmt.Sprint(recover()); !strings.Contains(cause, "broken part") {
					t.Errorf("%s ended with %s", name, cause)
				}
			}()
			work()
		}()
	}
}
