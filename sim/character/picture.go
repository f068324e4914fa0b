package character

import (
	"image"
	"image/color"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// The size of one view in the picture, in pixels.
const (
	viewWidth  = 330
	viewHeight = 340
)

var pictureViews = []view{
	{label: "idle"},
	{label: "aim up", pitch: 45},
	{label: "run", motion: sim.Jogging},
	{label: "jump", motion: sim.Rising, phase: 0.5},
	{label: "death", motion: sim.Dying, phase: 1},
	{label: "strafe", motion: sim.StrafingLeft, phase: 0.25},
	{label: "crouch", stance: sim.Crouching},
	{label: "crouch walk", stance: sim.Crouching, motion: sim.Walking},
	{label: "prone", stance: sim.LyingProne},
	{label: "crawl", stance: sim.LyingProne, motion: sim.Walking},
}

// Picture draws the skin with the hitboxes over it in some motions and stances, each from the front
// and under that from the side. Skin that is left out of the fit is pale.
func (result *Result) Picture() image.Image {
	const columns = 5

	rows := 2 * len(pictureViews) / columns
	picture := image.NewRGBA(image.Rect(0, 0, columns*viewWidth, rows*viewHeight))
	for i, v := range pictureViews {
		vertices, capsules := result.posed(v)
		for row, toward := range []geom.Vec3{ahead, left.Scale(-1)} {
			c := &camera{toward: toward, width: viewWidth, height: viewHeight, originX: viewWidth / 2, floor: 0.93 * viewHeight}
			c.perMetre = 0.76 * viewHeight / result.Height
			c.originX -= middleOf(c, capsules) - viewWidth/2
			corner := image.Pt(i%columns*viewWidth, (i/columns*2+row)*viewHeight)
			for k, pixel := range result.drawView(c, vertices, capsules) {
				picture.SetRGBA(corner.X+k%viewWidth, corner.Y+k/viewWidth, color.RGBA{uint8(pixel.X), uint8(pixel.Y), uint8(pixel.Z), 255})
			}
			if row == 0 {
				drawLabel(picture, corner.Add(image.Pt(10, 10)), v.label)
			}
		}
	}
	return picture
}

// middleOf returns the column halfway across some capsules.
func middleOf(c *camera, capsules []geom.Capsule) float64 {
	bounds := c.outlineOf(capsules[0]).Bounds()
	for _, capsule := range capsules {
		flat := c.outlineOf(capsule)
		bounds = bounds.With(flat.Bounds().Min).With(flat.Bounds().Max)
	}
	return (bounds.Min.X + bounds.Max.X) / 2
}

func rgb(r, g, b float64) geom.Vec3 { return geom.Vec3{X: r, Y: g, Z: b} }

func colourOf(part string) geom.Vec3 {
	switch part {
	case headPart:
		return rgb(220, 40, 40)
	case torsoPart:
		return rgb(230, 140, 0)
	case armsPart:
		return rgb(20, 150, 70)
	case legsPart:
		return rgb(30, 100, 220)
	}
	return rgb(160, 50, 200)
}

// drawView returns the colour of each pixel. Lines mark the floor and the body's origin.
func (result *Result) drawView(c *camera, vertices []geom.Vec3, capsules []geom.Capsule) []geom.Vec3 {
	colours := make([]geom.Vec3, c.width*c.height)
	for i, skin := range result.drawSkin(c, vertices) {
		switch {
		case skin.prop:
			colours[i] = rgb(205, 200, 190).Lerp(rgb(235, 230, 220), skin.light)
		case skin.body:
			colours[i] = rgb(60, 62, 68).Lerp(rgb(175, 178, 185), skin.light)
		case i/c.width == int(c.floor):
			colours[i] = rgb(90, 90, 90)
		case i%c.width == int(c.originX):
			colours[i] = rgb(215, 215, 215)
		default:
			colours[i] = rgb(250, 250, 250)
		}
	}
	for k, capsule := range capsules {
		colour := colourOf(result.Hitboxes[k].Part)
		c.drawCapsule(capsule, func(i int, inside float64) {
			opacity := 0.1
			if inside < 1.3 {
				opacity = 0.9
			}
			colours[i] = colours[i].Lerp(colour, opacity)
		})
	}
	return colours
}

// letters has a to z, three pixels wide and five high. Each octal digit is a row.
var letters = [26]uint16{
	0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655, 0o44447, 0o57755,
	0o75555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
}

func drawLabel(picture *image.RGBA, corner image.Point, label string) {
	const dot = 3 // pixels
	for i, letter := range label {
		if letter == ' ' {
			continue
		}
		for y := range 5 * dot {
			for x := range 3 * dot {
				if letters[letter-'a']>>(14-y/dot*3-x/dot)&1 != 0 {
					picture.SetRGBA(corner.X+4*dot*i+x, corner.Y+y, color.RGBA{70, 70, 70, 255})
				}
			}
		}
	}
}
