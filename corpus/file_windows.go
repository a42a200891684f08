package corpus

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// descriptor is an open file.
type descriptor struct{ file *os.File }

// A folder is an open one.
type folder struct{ *os.File }

func openFolder(abs string) (*folder, error) {
	file, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	return &folder{file}, nil
}

func (f *folder) entries() ([]os.DirEntry, error) { return f.ReadDir(-1) }
func (f *folder) stamp() Stamp                    { return Unsettled }
func (f *folder) close()                          { f.Close() }

func statIn(dir *folder, name string) (File, error) {
	return describe(filepath.Join(dir.Name(), name), os.Lstat)
}

func statPath(abs string) (File, error) { return describe(abs, os.Stat) }

func openIn(dir *folder, name string) (descriptor, File, error) {
	file, err := statIn(dir, name)
	if err != nil {
		return descriptor{}, file, err
	}
	opened, err := os.Open(filepath.Join(dir.Name(), name))
	return descriptor{opened}, file, err
}

func (d descriptor) readAt(buffer []byte, offset int64) (int, error) {
	n, err := d.file.ReadAt(buffer, offset)
	if err == io.EOF {
		err = nil
	}
	return n, err
}

func (d descriptor) close() { d.file.Close() }

func describe(abs string, stat func(string) (fs.FileInfo, error)) (File, error) {
	now := time.Now()
	info, err := stat(abs)
	if err != nil {
		return File{}, err
	}
	if !info.Mode().IsRegular() {
		return File{}, errIrregular
	}
	modified := info.ModTime().UnixNano()
	return File{Size: info.Size(), Stamp: newStamp(info.Size(), 0, modified, cmp.Or(changeTime(abs), modified), now)}, nil
}

// changeTime returns 0 where the file system keeps none, as FAT does not, or the file cannot be opened.
func changeTime(abs string) (nanoseconds int64) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(abs)
	if err != nil {
		return 0
	}
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(handle)
	var basic struct { // FILE_BASIC_INFO
		_       [3]int64
		changed windows.Filetime
		_       int64
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return 0
	}
	return basic.changed.Nanoseconds()
}
