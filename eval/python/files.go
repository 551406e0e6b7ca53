package python

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
)

// channelName is the file that the harness opens to reach the parent.
const channelName = "channel"

// files is all that Python can open: the embedded archive, read-only, and the channel.
type files struct {
	archive *zip.Reader
	link    *channel
}

func (f *files) Open(name string) (fs.File, error) {
	if link := f.link; name == channelName && link != nil {
		// The harness takes it before any of the user's code runs.
		f.link = nil
		return link, nil
	}
	file, err := f.archive.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return file, err
	}
	defer file.Close()
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return unpacked{Reader: bytes.NewReader(content), info: info}, err
}

// unpacked is a file of the archive that can seek, as zoneinfo needs.
type unpacked struct {
	*bytes.Reader
	info fs.FileInfo
}

func (u unpacked) Stat() (fs.FileInfo, error) { return u.info, nil }

func (u unpacked) Close() error { return nil }

// channel carries requests to the harness and its replies back. What was written counts as one reply, and leaves
// only when the next request is asked for, so nothing that a scorer writes can be taken for another row's reply.
type channel struct {
	requests    <-chan []byte
	replies     io.Writer
	betweenRows func()
	// request is the part of the latest request that the harness has yet to read.
	request []byte
	reply   []byte
}

func (c *channel) Read(p []byte) (int, error) {
	if len(c.request) == 0 {
		if _, err := c.replies.Write(append(c.reply, '\n')); err != nil {
			return 0, err
		}
		c.request, c.reply = nil, c.reply[:0]
		c.betweenRows()
		c.request = <-c.requests
	}
	n := copy(p, c.request)
	c.request = c.request[n:]
	return n, nil
}

func (c *channel) Write(p []byte) (int, error) {
	if len(c.reply)+len(p) > maxReply || bytes.IndexByte(p, '\n') >= 0 {
		quit(fault{Kind: faultChannel})
	}
	c.reply = append(c.reply, p...)
	return len(p), nil
}

func (c *channel) Stat() (fs.FileInfo, error) {
	return (&zip.FileHeader{Name: channelName}).FileInfo(), nil
}

func (c *channel) Close() error { return nil }
