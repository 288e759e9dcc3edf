x-byte: &byte {type: u8}
name: my-ip
kernels:
  - {name: k , description: adds, then clips, base: 16'h100}
globals:
  - {name: a, type: “u8”}
  - {name: b, type: i8, init: −5}
  - {name: c, <<: *byte, init: 8'hFF}
