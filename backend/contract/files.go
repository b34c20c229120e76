package contract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"baton/backend/artifact"
	"baton/backend/workflow"
)

// maxReport is the size of the largest verdict or defect file. Of any other file, no more than this is read.
const maxReport = 1 << 20

// checkFile returns what is wrong with one of a contract's files, and adds what it says to result.
func checkFile(contract *workflow.Contract, work Work, path string, result *workflow.Result) []string {
	about := func(problem string) []string { return []string{"The file " + path + " " + problem} }
	data, err := readWithin(work.Dir, path)
	text, isText := artifact.Decode(data)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return about("does not exist. Write it.")
	case err != nil:
		return about(fmt.Sprintf("cannot be used: %v. Write it as an ordinary file inside the working directory.", err))
	case !work.Written(path):
		return about("is left from earlier work. Write it again, with what is true now.")
	case isText && strings.TrimSpace(text) == "":
		return about("is empty. Write its content.")
	case path != contract.Verdict && path != contract.Defects:
		return nil
	case len(data) > maxReport:
		return about("is larger than 1 MiB. Shorten it.")
	case !isText:
		return about("is not UTF-8 text. Save it as UTF-8.")
	}

	var problems, faults []string
	text = artifact.PlainLines(text)
	if path == contract.Defects {
		report := readDefects(text)
		if result.Defects, faults = report.defects, report.problems; contract.TrackDefects && len(faults) == 0 {
			var tracked workflow.Artifact
			tracked, faults = track(work.Tracked, report)
			result.Artifacts = append(result.Artifacts, tracked)
		}
	}
	if path == contract.Verdict {
		if result.Verdict, err = readVerdict(text); err != nil {
			faults = append(faults, err.Error())
		}
	}
	for _, fault := range faults {
		problems = append(problems, about(fault)...)
	}
	return problems
}

// readWithin returns the opening of a regular file, which no link may take outside dir.
func readWithin(dir, path string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() { // opening a pipe would block
		return nil, errors.New("it is a folder or a special file")
	}
	file, err := root.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxReport+1))
}
