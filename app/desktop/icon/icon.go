// Package icon draws Baton's icon, with the number of waiting reviews on it.
package icon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const size = 64

var (
	indigo = color.NRGBA{0x55, 0x58, 0xd9, 0xff}
	amber  = color.NRGBA{0xf2, 0xb9, 0x55, 0xff}
)

// PNG is the page's logo or, while reviews wait, their count on amber: a tray is too small for both.
func PNG(waiting int) []byte {
	picture := logo()
	if waiting > 0 {
		picture = badge(waiting)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes every write
	return file.Bytes()
}

func logo() *image.NRGBA {
	return tile(func(x, y float64) color.NRGBA {
		along := min(max((x-y+64)/2, 24), 47) // the x of the nearest point on the stick
		white := max(cover(math.Hypot(x-along, y-(64-along))-2.4), cover(math.Hypot(x-21, y-43)-6.8))
		lighten := func(channel uint8) uint8 { return channel + uint8(white*float64(0xff-channel)) }
		return color.NRGBA{R: lighten(indigo.R), G: lighten(indigo.G), B: lighten(indigo.B)}
	})
}

func badge(count int) *image.NRGBA {
	text := strconv.Itoa(min(count, 99))
	if count > 99 {
		text += "+"
	}
	typeface, _ := opentype.Parse(gobold.TTF) // it is compiled in
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(62 - 10*len(text)), DPI: 72})
	picture := tile(func(_, _ float64) color.NRGBA { return amber })
	pen := font.Drawer{Dst: picture, Src: image.Black, Face: face}
	ink, _ := pen.BoundString(text)
	pen.Dot = fixed.P(size, size).Sub(ink.Min).Sub(ink.Max).Div(fixed.I(2))
	pen.DrawString(text)
	return picture
}

// tile paints a square with round corners.
func tile(paint func(x, y float64) color.NRGBA) *image.NRGBA {
	const radius = size / 4
	past := func(at float64) float64 { return max(math.Abs(at-size/2)-(size/2-radius), 0) }
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		x, y := float64(i%size)+0.5, float64(i/size)+0.5
		pixel := paint(x, y)
		pixel.A = uint8(0xff * cover(math.Hypot(past(x), past(y))-radius))
		picture.SetNRGBA(i%size, i/size, pixel)
	}
	return picture
}

// cover is how much of a pixel lies within a shape, given how far outside it its middle is.
func cover(outside float64) float64 { return min(max(0.5-outside, 0), 1) }

// ICO is the same picture in the container that Windows wants.
func ICO(waiting int) []byte {
	picture := PNG(waiting)
	const headers = 22
	file := []byte{0, 0, 1, 0, 1, 0, size, size, 0, 0, 1, 0, 32, 0} // one icon: its size, planes and depth
	file = binary.LittleEndian.AppendUint32(file, uint32(len(picture)))
	return append(binary.LittleEndian.AppendUint32(file, headers), picture...)
}
