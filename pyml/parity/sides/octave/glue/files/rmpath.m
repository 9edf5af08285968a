function varargout = rmpath(varargin)
  [varargout{1:nargout}] = pyml_change_path('rmpath', pyml_files('rmpath', varargin).arguments);
end
