# Trades a compressor's size against its time: lode run examples/compress/study.yaml
# "lode front" then lists the settings that no other beats in both.
minimize: [percent, milliseconds]

parameters:
  codec: {values: [deflate, huffman, lzw]}
  level: {min: 1, max: 9, type: int, when: codec == "deflate"}   # the others get no -level
  block_kb: {min: 4, max: 1024, log: true, type: int}

constraints:
  - percent <= 50   # of the input's size

command: [go, run, ., "-codec={codec}", "-level={level}", "-block={block_kb}"]
budget: 30
