// Works on grids: the game of life, and queens placed by backtracking.
package main

import "fmt"

type point struct{ x, y int }

var neighbours = []point{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

type world struct {
	width, height int
	cells         [][]bool
}

func newWorld(width, height int) *world {
	w := &world{width, height, make([][]bool, height)}
	for y := range w.cells {
		w.cells[y] = make([]bool, width)
	}
	return w
}

func (w *world) alive(p point) bool {
	return p.x >= 0 && p.y >= 0 && p.x < w.width && p.y < w.height && w.cells[p.y][p.x]
}

func (w *world) next() (*world, int) {
	after, population := newWorld(w.width, w.height), 0
	for y := 0; y < w.height; y++ {
		for x := 0; x < w.width; x++ {
			count := 0
			for _, step := range neighbours {
				if w.alive(point{x + step.x, y + step.y}) {
					count++
				}
			}
			if count == 3 || count == 2 && w.cells[y][x] {
				after.cells[y][x] = true
				population++
			}
		}
	}
	return after, population
}

const size = 10

type board struct {
	columns          [size]bool
	rising, dropping [2 * size]bool
}

func (b *board) place(row int) (ways int) {
	if row == size {
		return 1
	}
	for column := range size {
		if b.columns[column] || b.rising[row+column] || b.dropping[row-column+size] {
			continue
		}
		b.columns[column], b.rising[row+column], b.dropping[row-column+size] = true, true, true
		ways += b.place(row + 1)
		b.columns[column], b.rising[row+column], b.dropping[row-column+size] = false, false, false
	}
	return ways
}

func main() {
	w, seed, population, ways := newWorld(120, 120), 1, 0, 0
	for _, row := range w.cells {
		for x := range row {
			seed = seed * 48271 % 2147483647
			row[x] = seed%3 == 0
		}
	}
	for range 120 {
		w, population = w.next()
	}
	for range 12 {
		ways += new(board).place(0)
	}
	fmt.Println(population, ways)
}
