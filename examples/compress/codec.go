package main

import (
	"bytes"
	"compress/flate"
	"compress/lzw"
	"errors"
	"fmt"
	"io"
	"slices"
)

type codec struct {
	name           string
	level, blockKB int
}

func (c codec) writer(to io.Writer) (io.WriteCloser, error) {
	switch c.name {
	case "deflate":
		return flate.NewWriter(to, c.level)
	case "huffman":
		return flate.NewWriter(to, flate.HuffmanOnly)
	case "lzw":
		return lzw.NewWriter(to, lzw.LSB, 8), nil
	default:
		return nil, fmt.Errorf("there is no codec %q", c.name)
	}
}

// compress returns blocks that can each be unpacked without the others.
func (c codec) compress(input []byte) (blocks [][]byte, err error) {
	if c.blockKB < 1 {
		return nil, errors.New("a block must have at least 1 kB")
	}
	for block := range slices.Chunk(input, c.blockKB<<10) {
		var packed bytes.Buffer
		writer, err := c.writer(&packed)
		if err != nil {
			return nil, err
		}
		_, err = writer.Write(block)
		if err = errors.Join(err, writer.Close()); err != nil {
			return nil, err
		}
		blocks = append(blocks, packed.Bytes())
	}
	return blocks, nil
}
