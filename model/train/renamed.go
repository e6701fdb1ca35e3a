package train

// Affects is [Setting.Applies].
func (s Setting) Affects(run Settings) bool { return s.Applies(run) }
