package generate

import (
	"time"

	"kronoscope/model/advice"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
)

// A notice says why the run cannot generate, and offers one that can.
type notice struct {
	host   host.Host
	banner *control.Banner

	about    noticeScope
	standing advice.Advice
	since    time.Time
}

// noticeScope is what a notice is about. When it changes, the notice is made anew at once.
type noticeScope struct {
	serial   int
	settings train.Settings
}

func newNotice(h host.Host, relayout func()) *notice {
	return &notice{host: h, banner: control.NewBanner(control.ColourNotice, relayout)}
}

// update follows the run. Blank says that its samples are.
func (n *notice) update(blank bool) {
	const leastStay = 3 * time.Second // the panels move when a notice comes or goes
	s, now := n.host.Session(), n.host.Kit().Now
	found := advice.OnGenerating(s.Run(), s.Subject().Likelihoods, blank)
	if s.InLesson() { // its text does the explaining, and a new run would derail it
		found = advice.Advice{}
	}
	about := noticeScope{s.Serial(), s.Run().Settings}
	if about == n.about && (found.Sentence == n.standing.Sentence || now.Sub(n.since) < leastStay) {
		return
	}
	dismissed := about.serial == n.about.serial && found.Action == n.standing.Action && n.standing.Sentence != "" && !n.banner.Box.Visible()
	n.about, n.standing, n.since = about, found, now
	switch {
	case found.Sentence == "":
		n.banner.Hide()
	case dismissed:
	case found.Action == "" || s.Data() == nil:
		n.banner.Show(found.Sentence, "", nil)
	default:
		n.banner.Show(found.Sentence, found.Action, func() { n.host.Report(s.Remedy(found)) })
	}
}
