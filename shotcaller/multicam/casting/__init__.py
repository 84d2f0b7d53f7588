"""Who is who: guessing the part of each file that the set-up leaves open."""
