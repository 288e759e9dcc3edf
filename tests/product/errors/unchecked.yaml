name: t
kernels: [{name: broken, control: autorun, sources: broken.v}]
