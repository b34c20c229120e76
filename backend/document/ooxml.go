package document

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// element is any XML. Word and PowerPoint give paragraphs, runs and tables the same local names.
type element struct {
	XMLName  xml.Name
	Value    string    `xml:"val,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func decode(archive fs.FS, part string, into any) error {
	content, err := archive.Open(part)
	if err != nil {
		return err
	}
	return xml.NewDecoder(content).Decode(into)
}

// link leads from one part of a file to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// linksOf returns the links of a part, or of the whole file for "", with their targets' full names.
func linksOf(archive fs.FS, part string) ([]link, error) {
	var found struct {
		Links []link `xml:"Relationship"`
	}
	dir, name := path.Split(part)
	err := decode(archive, dir+"_rels/"+name+".rels", &found)
	for i, link := range found.Links {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join(dir, target)
		}
		found.Links[i].Target = target
	}
	return found.Links, err
}

func readPart(archive fs.FS, part string, text *strings.Builder) error {
	var root element
	err := decode(archive, part, &root)
	root.write(text)
	return err
}

func readSlides(archive fs.FS, main string, text *strings.Builder) error {
	var deck struct {
		Slides []struct {
			Link string `xml:"http://schemas.openxmlformats.org/officeDocument/2006/relationships id,attr"`
		} `xml:"sldIdLst>sldId"`
	}
	links, err := linksOf(archive, main)
	if err := cmp.Or(err, decode(archive, main, &deck)); err != nil {
		return err
	}
	parts := map[string]string{}
	for _, link := range links {
		parts[link.ID] = link.Target
	}
	for i, slide := range deck.Slides {
		fmt.Fprintf(text, "## Slide %d\n\n", i+1)
		if err := readPart(archive, parts[slide.Link], text); err != nil {
			return err
		}
	}
	return nil
}

func (e element) write(text *strings.Builder) {
	switch e.XMLName.Local {
	case "t":
		text.WriteString(e.Text)
	case "tab":
		text.WriteString("\t")
	case "br", "cr":
		text.WriteString("\n")
	case "pPr", "del", "moveFrom", "Fallback": // formatting, tracked deletions, and a second copy of a drawing
	case "p":
		if words := strings.TrimSpace(e.content()); words != "" {
			text.WriteString(e.marker() + words + "\n\n")
		}
	case "tbl":
		var rows [][]string
		for _, row := range e.all("tr") {
			var cells []string
			for _, cell := range row.all("tc") {
				cells = append(cells, strings.ReplaceAll(cell.content(), "\n\n", " "))
			}
			rows = append(rows, cells)
		}
		writeTable(rows, text)
	default:
		for _, child := range e.Children {
			child.write(text)
		}
	}
}

func (e element) content() string {
	var text strings.Builder
	for _, child := range e.Children {
		child.write(&text)
	}
	return text.String()
}

// all returns the outermost elements of this name within e.
func (e element) all(name string) (found []element) {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

// marker returns what makes a paragraph a heading or a list item in Markdown.
func (e element) marker() string {
	style := ""
	if styles := e.all("pStyle"); len(styles) > 0 {
		style = styles[0].Value
	}
	level, _ := strconv.Atoi(strings.TrimPrefix(style, "Heading"))
	switch {
	case style == "Title":
		return "# "
	case strings.HasPrefix(style, "Heading") && level > 0:
		return strings.Repeat("#", min(level, 6)) + " "
	case len(e.all("numPr")) > 0 || strings.HasPrefix(style, "ListBullet") || strings.HasPrefix(style, "ListNumber"):
		return "- "
	}
	return ""
}
