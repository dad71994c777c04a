// Package maps has the one fact about Go's maps that its library asks for. The maps themselves are goesc's.
package maps

const Use64BitHash = true
