function make = pyml_fixture(name)
  % A function that stands for the constructor of this fixture, and applies it at once.
  make = @(varargin) applied(name, varargin{:});
end

function fixture = applied(name, folder, varargin)
  fixture = struct();
  switch name
    case 'PathFixture'
      addpath(cellstr(folder){:});
    case 'CurrentFolderFixture'
      cd(folder);
    case {'TemporaryFolderFixture', 'WorkingFolderFixture'}
      fixture.Folder = tempname();
      mkdir(fixture.Folder);
  end
end
