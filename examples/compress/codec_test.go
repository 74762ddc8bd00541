package main

import (
	"bytes"
	"compress/flate"
	"compress/lzw"
	"io"
	"testing"
)

func TestBlocksUnpackToTheInput(t *testing.T) {
	input := bytes.Repeat([]byte("the same words again; "), 200)
	for _, name := range []string{"deflate", "huffman", "lzw"} {
		blocks, err := codec{name, 6, 1}.compress(input)
		var unpacked bytes.Buffer
		for _, block := range blocks {
			reader := flate.NewReader(bytes.NewReader(block))
			if name == "lzw" {
				reader = lzw.NewReader(bytes.NewReader(block), lzw.LSB, 8)
			}
			if _, err := io.Copy(&unpacked, reader); err != nil {
				t.Fatal(err)
			}
		}
		if err != nil || len(blocks) != 5 || len(blocks[0]) >= 1024 || !bytes.Equal(unpacked.Bytes(), input) {
			t.Errorf("%s gave %d blocks, %v", name, len(blocks), err)
		}
	}
}
