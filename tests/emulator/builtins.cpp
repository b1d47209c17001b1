// The library that NVRTC opens by its bare name. The emulated one only has to be found.
