package service

import (
	"time"
)

// Model is what every row has.
type Model struct {
	ID        uint       `json:"id" gorm:"primaryKey"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt time.Time  `json:"updated_at"`
	DeletedAt *time.Time `json:"-" gorm:"index"`
}

// User is an account.
type User struct {
	Model
	Name         string     `json:"name" gorm:"uniqueIndex"`
	PasswordHash string     `json:"-"`
	Articles     []*Article `json:"articles,omitempty" gorm:"foreignKey:AuthorID"`
}

// Article is a post. A draft is for its author's eyes only.
type Article struct {
	Model
	Title    string     `json:"title"`
	Body     string     `json:"body"`
	Draft    bool       `json:"draft"`
	AuthorID uint       `json:"author_id"`
	Author   *User      `json:"author,omitempty"`
	Comments []*Comment `json:"comments,omitempty"`
}

// Comment is a reader's reply to an article.
type Comment struct {
	Model
	Body      string   `json:"body"`
	ArticleID uint     `json:"article_id"`
	Article   *Article `json:"article,omitempty"`
	AuthorID  uint     `json:"author_id"`
	Author    *User    `json:"author,omitempty"`
}

// ArticleRequest is the body that creates or replaces an article.
type ArticleRequest struct {
	Title string `json:"title" validate:"required,notblank,max=120"`
	Body  string `json:"body" validate:"required"`
	Draft bool   `json:"draft"`
}

// CommentRequest is the body that creates or replaces a comment.
type CommentRequest struct {
	Body string `json:"body" validate:"required,notblank,max=2000"`
}
