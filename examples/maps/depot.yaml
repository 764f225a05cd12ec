free_thresh: 0.196
image: depot.png
negate: 0
occupied_thresh: 0.65
origin: [-5.0, -3.0, 0.0]
resolution: 0.05
