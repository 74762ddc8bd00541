// Package compat holds the tests of lode's two promises: a program written against a release keeps working,
// and what a release stored opens whole.
//
// They build each release from the git history, put the same questions to it and to the working tree, and
// fail on any answer of the release that is gone. So they need a full clone, and have a build tag:
//
//	go test -tags compat ./internal/app/compat
package compat
