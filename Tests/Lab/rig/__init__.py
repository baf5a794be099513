"""Real kernels and bluetoothd under QEMU, joined to simulated peers by a simulated radio."""
