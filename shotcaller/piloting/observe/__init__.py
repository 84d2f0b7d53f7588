"""What is where on the sphere, and how the camera moves. Nothing here looks ahead."""
