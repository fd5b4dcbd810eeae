"""What a base is built of: devices and their cables, rooms, pipes and chutes."""
