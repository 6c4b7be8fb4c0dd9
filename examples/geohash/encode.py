"""A filter: reads `LAT LON LENGTH` lines, and prints a geohash for each."""

import sys

import pygeohash

for line in sys.stdin:
    lat, lon, length = line.split()
    try:
        print(pygeohash.encode(float(lat), float(lon), int(length)))
    except ValueError:
        print("refused")
