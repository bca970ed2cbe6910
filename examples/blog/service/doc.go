// Package service is a small REST blog that knows nothing of WIP: users write
// articles and comment on them. Its models are as GORM has them, with pointers
// and cycles.
package service
