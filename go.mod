module github.com/specopt/specopt

go 1.26
