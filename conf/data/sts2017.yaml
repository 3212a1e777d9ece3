name: sts2017
tracks: [1, 2, 3, 4a, 4b, 5, 6]
turkish_training: translated  # or other_tracks, as in the RTM paper
order_sides: true  # identify the language of each side in the trial pairs, which come mixed
