package main

import (
	"hash/crc32"
	"math/rand/v2"
	"strconv"
)

const (
	pages        = 20_000
	linksPerPage = 100
)

type link struct{ title string }

type page struct {
	id    int
	links []*link
}

// server keeps recent pages. A larger cache builds fewer pages, but gives the
// collector more to mark and raises the heap that GOGC multiplies.
type server struct {
	cache   []*page
	presize bool
}

func newServer(cacheSize int, presize bool) *server {
	return &server{cache: make([]*page, cacheSize), presize: presize}
}

// serve answers a fixed series of requests, in which a few pages are far more
// popular than the rest, and returns a checksum of the responses.
func (s *server) serve(requests int) (checksum uint32) {
	popularity := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.5, 20, pages-1)
	for range requests {
		response := s.render(s.page(int(popularity.Uint64())))
		checksum = crc32.Update(checksum, crc32.IEEETable, response)
	}
	return checksum
}

func (s *server) page(id int) *page {
	slot := &s.cache[id%len(s.cache)]
	if *slot == nil || (*slot).id != id {
		*slot = s.build(id)
	}
	return *slot
}

func (s *server) build(id int) *page {
	p := &page{id: id}
	if s.presize {
		p.links = make([]*link, 0, linksPerPage)
	}
	for i := range linksPerPage {
		target := (id*31 + i*i) % pages
		p.links = append(p.links, &link{title: "Page " + strconv.Itoa(target)})
	}
	return p
}

func (s *server) render(p *page) (response []byte) {
	if s.presize {
		response = make([]byte, 0, len(p.links)*len("Page 12345\n"))
	}
	for _, link := range p.links {
		response = append(response, link.title...)
		response = append(response, '\n')
	}
	return response
}
