name: t
kernels: [{name: stuck, sources: [stuck.v, other/part.v]}]
