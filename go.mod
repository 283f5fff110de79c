module github.com/specopt/specopt

go 1.26.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/term v0.48.0
)

require (
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)
