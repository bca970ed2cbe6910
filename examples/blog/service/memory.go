package service

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// NewMemory returns an empty Store that lasts as long as the process.
func NewMemory() Store { return &memory{replies: map[uint][]uint{}} }

type memory struct {
	mu       sync.Mutex
	users    table[User]
	articles table[Article]
	comments table[Comment]
	replies  map[uint][]uint // the IDs of the comments on each article
}

// A table keeps copies, so no caller shares a row with another.
type table[T any] struct {
	rows   map[uint]T
	lastID uint
}

// save stores row, whose Model is m.
func (t *table[T]) save(m *Model, row *T) error {
	now := time.Now().Round(0)
	if m.ID == 0 {
		t.lastID++
		m.ID, m.CreatedAt = t.lastID, now
	} else if _, ok := t.rows[m.ID]; !ok {
		return ErrNotFound
	}
	if !now.After(m.UpdatedAt) { // a coarse clock must not hide a change
		now = m.UpdatedAt.Add(time.Nanosecond)
	}
	if m.UpdatedAt = now; t.rows == nil {
		t.rows = map[uint]T{}
	}
	t.rows[m.ID] = *row
	return nil
}

func (t *table[T]) get(id uint) (*T, error) {
	row, ok := t.rows[id]
	if !ok {
		return nil, ErrNotFound
	}
	return &row, nil
}

func (m *memory) lock() (unlock func()) {
	m.mu.Lock()
	return m.mu.Unlock
}

func (m *memory) author(id uint) *User {
	u, _ := m.users.get(id)
	return u
}

func (m *memory) SaveUser(_ context.Context, u *User) error {
	defer m.lock()()
	return m.users.save(&u.Model, u)
}

func (m *memory) Articles(_ context.Context, viewer uint) ([]*Article, error) {
	defer m.lock()()
	found := []*Article{}
	for _, a := range m.articles.rows {
		if !a.Draft || a.AuthorID == viewer {
			a.Author = m.author(a.AuthorID)
			found = append(found, &a)
		}
	}
	slices.SortFunc(found, func(a, b *Article) int { return cmp.Compare(a.ID, b.ID) })
	return found, nil
}

func (m *memory) Article(_ context.Context, id uint) (*Article, error) {
	defer m.lock()()
	a, err := m.articles.get(id)
	if err == nil {
		a.Author = m.author(a.AuthorID)
	}
	return a, err
}

func (m *memory) SaveArticle(_ context.Context, a *Article) error {
	defer m.lock()()
	return m.articles.save(&a.Model, a)
}

func (m *memory) DeleteArticle(_ context.Context, id uint) error {
	defer m.lock()()
	delete(m.articles.rows, id)
	for _, commentID := range m.replies[id] {
		delete(m.comments.rows, commentID)
	}
	delete(m.replies, id)
	return nil
}

func (m *memory) Comments(_ context.Context, article uint) ([]*Comment, error) {
	defer m.lock()()
	found := []*Comment{}
	for _, id := range m.replies[article] {
		if c, ok := m.comments.rows[id]; ok {
			c.Author = m.author(c.AuthorID)
			found = append(found, &c)
		}
	}
	return found, nil
}

func (m *memory) Comment(_ context.Context, id uint) (*Comment, error) {
	defer m.lock()()
	c, err := m.comments.get(id)
	if err == nil {
		c.Author = m.author(c.AuthorID)
	}
	return c, err
}

func (m *memory) SaveComment(_ context.Context, c *Comment) error {
	defer m.lock()()
	isNew := c.ID == 0
	err := m.comments.save(&c.Model, c)
	if isNew {
		m.replies[c.ArticleID] = append(m.replies[c.ArticleID], c.ID)
	}
	return err
}

func (m *memory) DeleteComment(_ context.Context, id uint) error {
	defer m.lock()()
	delete(m.comments.rows, id)
	return nil
}
