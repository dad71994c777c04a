module example.com/app

go 1.26

require example.com/lib.v2 v0.0.0

replace example.com/lib.v2 => ../lib
