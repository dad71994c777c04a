// Package installation says where the user's Go is. If there is one, the loader rewrites this file.
package installation

var Root, Version = "", "go1.26"
