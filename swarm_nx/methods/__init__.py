"""Search loops: plain Python over kernels, one folder a method."""
