package data

// Levels says how the stored values of arrays became shades. It is zero for picture
// files, whose format says that.
type Levels struct {
	Least    float64 `json:"least"` // of the values
	Greatest float64 `json:"greatest"`
	Black    float64 `json:"black"` // as guessed, or as Source.Range gave them
	White    float64 `json:"white"`
}
