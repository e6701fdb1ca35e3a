package ui

// export asks where to save a panel's figure, as it is at this moment.
func (p *runPanel) export() {
	w, subject, options, style := p.w, p.w.session.Subject(), p.options, p.Style()
	style.TextScale = 0
	w.files.AskSave("Export the figure", fileName(subject.Run)+"-"+p.kind.Name, p.kind.Extensions(), func(path string) {
		w.write(path, func() error { return p.kind.Save(path, subject, options, p.kind.Page(), style) })
	})
}
