"""What surrounds the chips: devices, networks, hosts, and the base that holds them."""
