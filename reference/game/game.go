// Package game is a headless game with co-op, which a driver can treat as it treats the real one: see spec/driving.md.
package game
