function [reply, home] = pyml_graphics(~, home)
  % Make plotting work with no screen: for real if there is a toolkit, else through stubs.
  % The pair is opened again afterwards.
  if isempty(home.can_draw)
    pyml_set_path(home.plain);
    home.can_draw = pyml_can_draw();
    if ~home.can_draw
      stubs = pyml_files('headless');
      mkdir(stubs);
      pyml_headless(stubs);
      addpath(stubs);
    end
    [home.plain, home.user, home.visible] = deal(path());
  end
  reply.can_draw = home.can_draw;
end
