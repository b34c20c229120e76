package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"baton/backend/artifact"
	"baton/backend/service"
)

func (c *cli) artifactsCommand() *cobra.Command {
	cmd := command("artifacts ID", "List, read, compare, export and restore what nodes produced", c.withService(c.listArtifacts))
	cmd.AddCommand(command("list ID", "List every version of an execution's artifacts", c.withService(c.listArtifacts)))

	var name string
	var version, from int
	ref := func(args []string) service.ArtifactRef {
		return service.ArtifactRef{Node: args[1], Name: name, Version: version}
	}
	diff := command("diff ID NODE", "Print what changed between two versions",
		c.withService(func(ctx context.Context, args []string) error { return c.diffArtifact(ctx, args[0], ref(args), from) }))
	diff.Flags().IntVar(&from, "from", 0, "compare with the version of this `number` (default: the one before)")

	for _, sub := range []*cobra.Command{
		command("show ID NODE", "Print an artifact's text, or list its files",
			c.withService(func(ctx context.Context, args []string) error { return c.showArtifact(ctx, args[0], ref(args)) })),
		diff,
		command("export ID NODE PATH", "Write an artifact to a new file or folder",
			c.withService(func(ctx context.Context, args []string) error {
				if err := c.svc.Export(ctx, args[0], ref(args), args[2]); err != nil {
					return err
				}
				return c.printLine(map[string]string{"path": args[2]}, "Wrote %s.", args[2])
			})),
		command("restore ID NODE", "Go back to an earlier version: as an edit at an open review, or else as a rework",
			c.driving(func(ctx context.Context, args []string) (string, error) {
				if version == 0 {
					return "", refuse("Say which version to restore with --version. `baton artifacts list %s` lists them.", args[0])
				}
				return c.svc.Restore(ctx, args[0], ref(args))
			})),
	} {
		sub.Flags().StringVar(&name, "artifact", "", "the artifact's `name` (default: the output)")
		sub.Flags().IntVar(&version, "version", 0, "the version's `number`")
		cmd.AddCommand(sub)
	}
	return cmd
}

func (c *cli) listArtifacts(ctx context.Context, args []string) error {
	artifacts, err := c.svc.Artifacts(ctx, args[0])
	if err != nil {
		return err
	}
	return printList(c, artifacts, "This execution has no artifacts yet.", "NODE NAME VERSION KIND AUTHOR SIZE",
		func(a service.Artifact) []any {
			return []any{a.Node, a.Name, a.Version, a.Kind, a.Author, humanize.Bytes(uint64(a.Size))}
		})
}

func (c *cli) showArtifact(ctx context.Context, id string, ref service.ArtifactRef) error {
	artifact, err := c.svc.Artifact(ctx, id, ref)
	if err != nil {
		return err
	}
	return c.printDocument(artifact, content(artifact))
}

func (c *cli) diffArtifact(ctx context.Context, id string, ref service.ArtifactRef, from int) error {
	diff, err := c.svc.Diff(ctx, id, ref, from)
	if err != nil {
		return err
	}
	return c.printDiff(diff)
}

func (c *cli) printDiff(diff artifact.Diff) error {
	var patch strings.Builder
	for _, file := range diff.Files {
		patch.WriteString(file.Patch)
		if file.Patch == "" {
			fmt.Fprintf(&patch, "%s: %s%s\n", file.Path, file.Status, when(file.Binary, " (binary)")+when(file.TooLarge, " (too large to compare)"))
		}
	}
	return c.printDocument(diff, patch.String())
}

// content is an artifact's text, or the paths of its files.
func content(artifact service.Artifact) string {
	if artifact.Kind.Textual() {
		return artifact.Text
	}
	var paths strings.Builder
	for _, file := range artifact.Files {
		fmt.Fprintln(&paths, file.Path)
	}
	return paths.String()
}
