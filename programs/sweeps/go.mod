module sweeps

go 1.26
