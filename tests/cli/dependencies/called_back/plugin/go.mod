module example.com/plugin

go 1.26

require example.com/app v0.0.0
