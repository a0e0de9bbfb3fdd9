// Package treemap divides a rectangle in proportion to weights, into tiles that
// are as near to squares as a greedy pass can make them.
package treemap

// A Rect has its origin at the top left.
type Rect struct{ X, Y, W, H float64 }

// Layout gives one tile for each weight. The weights are positive, and the tiles
// come out best with the largest first.
func Layout(weights []int, free Rect) []Rect {
	total := 0
	for _, w := range weights {
		total += w
	}
	areas := make([]float64, len(weights))
	for i, w := range weights {
		areas[i] = free.W * free.H * float64(w) / float64(total)
	}
	var tiles []Rect
	for len(areas) > 0 {
		// A strip lies along the shorter side, and grows while that improves it.
		side, n := min(free.W, free.H), 1
		for n < len(areas) && worstRatio(areas[:n+1], side) <= worstRatio(areas[:n], side) {
			n++
		}
		tiles = append(tiles, free.cut(areas[:n])...)
		areas = areas[n:]
	}
	return tiles
}

// cut takes a strip of tiles with these areas off the rectangle.
func (r *Rect) cut(areas []float64) []Rect {
	depth := sum(areas) / min(r.W, r.H)
	var tiles []Rect
	along := 0.0
	for _, area := range areas {
		if r.W >= r.H {
			tiles = append(tiles, Rect{r.X, r.Y + along, depth, area / depth})
		} else {
			tiles = append(tiles, Rect{r.X + along, r.Y, area / depth, depth})
		}
		along += area / depth
	}
	if r.W >= r.H {
		r.X, r.W = r.X+depth, r.W-depth
	} else {
		r.Y, r.H = r.Y+depth, r.H-depth
	}
	return tiles
}

// worstRatio is the longer over the shorter side of a strip's thinnest tile.
func worstRatio(areas []float64, side float64) float64 {
	depth, worst := sum(areas)/side, 0.0
	for _, area := range areas {
		worst = max(worst, area/(depth*depth), depth*depth/area)
	}
	return worst
}

func sum(areas []float64) (total float64) {
	for _, area := range areas {
		total += area
	}
	return total
}
