name: t
globals:
  - {name: taps, type: i12[9]}
