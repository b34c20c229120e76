# build/package.sh sets the variables, and lays the files out in root/.
name: baton
version: ${VERSION}
version_schema: none
arch: ${ARCH}
section: devel
maintainer: The Baton authors
license: MIT
description: |-
  desktop app that runs workflows of AI agents
  Baton runs a workflow of agents, checks and reviews in a project folder.
  It runs the checks itself, stops for a person where it matters, and records
  every step, so that each can be inspected, resumed or reworked.
depends:
  - ${LIBRARIES}
  - git (>= 1:2.32)
recommends:
  - bubblewrap
  - xdg-utils
deb:
  compression: xz
contents:
  - {src: root/usr, dst: /usr, type: tree}
